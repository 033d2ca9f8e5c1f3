"""DotDuel's pages."""
