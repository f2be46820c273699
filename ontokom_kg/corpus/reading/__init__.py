"""From files in many formats to shards of plain prose."""
