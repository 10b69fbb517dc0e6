"""The trusted side, which starts sandboxes and holds them to their limits."""
