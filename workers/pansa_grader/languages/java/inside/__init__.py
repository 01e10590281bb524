"""What runs inside a Java box."""
