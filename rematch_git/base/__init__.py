"""What every part needs: errors, times, text, secrets and statistics. Nothing here reads or writes files."""
