"""Dialogical argument mining on IAT nodesets."""
