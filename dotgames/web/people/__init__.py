"""Pages for signing in, ranked play, profiles and friends."""
