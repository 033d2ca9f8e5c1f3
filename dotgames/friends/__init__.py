"""Friends, blocks and challenges. Other players are given by their account's id."""
