"""Model calls and their prompts."""
