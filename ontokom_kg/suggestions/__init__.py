"""What we suggest, what people decide, and how both follow a vocabulary that keeps changing."""
