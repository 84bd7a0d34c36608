"""Where an episode happens: a machine, apps, a mock internet and a browser."""
