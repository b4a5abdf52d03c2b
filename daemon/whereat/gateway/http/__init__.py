"""Routes and pages. They hold no rule about who may see what."""
