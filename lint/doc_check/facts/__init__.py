"""Facts that documents state twice, and facts that the repository contradicts."""
