"""What players can earn, what counts towards it, and how far each of them has come."""
