"""Runs an agent over many cases, and stores the results."""
