"""Patterns, their representation and the PWL test."""
