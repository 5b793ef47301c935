"""The command. Each module imports what is costly inside its commands, so that help is instant."""
