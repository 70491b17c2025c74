"""What a network's own slopes and layers say about its inputs."""
