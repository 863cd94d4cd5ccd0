"""Readers of the other places where people and agents keep lessons. None of them writes."""
