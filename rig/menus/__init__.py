"""Graph files, matching, navigation, linear steps and learning."""
