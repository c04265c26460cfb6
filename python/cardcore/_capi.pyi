address: int
capsule: object
