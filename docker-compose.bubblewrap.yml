# For a kernel without Landlock; see docs/deployment.md.
#
#   docker compose -f docker-compose.yml -f docker-compose.bubblewrap.yml up --detach
#
# Docker's default profiles forbid the namespaces that bubblewrap makes. The worker still has no
# capability and is not root, and each program still runs under Pansa's own seccomp filter.
services:
  worker:
    environment:
      PANSA_SANDBOX: bubblewrap
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
