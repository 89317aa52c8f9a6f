"""Running one command as many jobs, on Slurm or on this machine."""
