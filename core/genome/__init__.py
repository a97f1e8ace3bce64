"""What is known about genomes: chromosome names and regions."""
