"""Expectations: what code should see in an agent's tool calls, and whether it did."""
