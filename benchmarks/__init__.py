"""Speed, size and strength, measured against their budgets. See docs/performance.md."""
