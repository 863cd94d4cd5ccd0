"""Drafts of entries that wait in this clone's inbox until the user accepts or declines them."""
