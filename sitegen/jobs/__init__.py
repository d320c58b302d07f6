"""Where the jobs of reading and rendering are remembered and run."""
