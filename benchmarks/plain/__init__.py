"""The plainest scipy and Cypher that give the same answers, for methods that no library offers."""
