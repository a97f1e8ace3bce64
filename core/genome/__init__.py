"""What is known about genomes: builds, chromosome names and regions."""
