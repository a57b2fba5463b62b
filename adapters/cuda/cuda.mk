$(eval $(call hooked_adapter,cuda,adapters/cuda/cuda.map))
