"""How a method is declared, and how its scores become ranked lists."""
