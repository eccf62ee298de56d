"""Graph files, recognising screens, navigation, benchmark jobs, linear steps and learning."""
