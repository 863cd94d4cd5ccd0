"""omp (oh-my-pi) as a host."""
