"""Running the system under test over the text of a gold."""
