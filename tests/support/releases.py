"""Comparing today's answers with those that a release gave. See tests/fixtures/releases/."""

import hashlib
import io
import json
import lzma
import re
import zipfile
from pathlib import Path

RELEASES = Path(__file__).parents[1] / "fixtures" / "releases"

# Each is a pattern for "PATH FIELD", with the reason why today's answer is another.
DELIBERATE = {}
# Wording that was mended, wherever it stands.
REWORDED = {"Only an administrator may do this.": "Only a teacher or an administrator may do this."}


def recorded_in(folder):
    return json.loads(lzma.decompress((folder / "answers.json.xz").read_bytes()))


def content(response):
    """An answer as it was recorded: JSON, or the hash of a file or of each file in a zip."""
    if response.is_json:
        return response.json
    if response.mimetype == "application/zip":
        with zipfile.ZipFile(io.BytesIO(response.data)) as files:
            return {name: hashlib.sha256(files.read(name)).hexdigest() for name in files.namelist()}
    return hashlib.sha256(response.data).hexdigest() if response.status_code == 200 else None


def differences(old, new, field=""):
    """Each recorded value that is now another or is gone. A new field is no difference."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key, "(gone)"), f"{field}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{field}.{index}")
    elif new not in (old, REWORDED.get(str(old), old)):
        yield field, old, new


def changed_answers(site, recorded, *, every_asker):
    """Without `every_asker` only the administrator asks, who is shown the most."""
    client, changed = site.app.test_client(), {}
    for answer in recorded["answers"]:
        old = {"status": answer["status"], "body": answer["body"]}
        askers = answer["askers"]
        for name, language in (
            askers if every_asker else [a for a in askers if a[0] == "teacher"][:1]
        ):
            headers = {"Accept-Language": language}
            if token := recorded["tokens"].get(name):
                headers["Authorization"] = f"Bearer {token}"
            response = client.get(answer["path"], headers=headers)
            new = {"status": response.status_code, "body": content(response)}
            for field, was, now in differences(old, new):
                place = f"{answer['path'].removeprefix('/api/v1')} {field}"
                if not any(re.fullmatch(pattern, place) for pattern in DELIBERATE):
                    changed[place] = (name, language, was, now)
    return changed
