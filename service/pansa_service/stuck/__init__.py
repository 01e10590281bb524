"""Who is stuck in a round, and how one learner's attempts at a problem changed."""
