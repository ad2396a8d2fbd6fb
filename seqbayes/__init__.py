"""Lecture animations of sequential Bayesian linear regression."""
