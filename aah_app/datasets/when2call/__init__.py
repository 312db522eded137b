"""When2Call: call a tool, ask, or say that it cannot be done. BFCL gives the accepted values of its calls."""
