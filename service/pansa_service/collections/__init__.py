"""Collections: many problems that are imported, hidden and removed together."""
