$(eval $(call versioned,src/package/urlast.pc.in,pkgconfig))
$(eval $(call versioned,src/package/urlastConfig.cmake.in,cmake/urlast))
$(eval $(call versioned,src/package/urlastConfigVersion.cmake.in,cmake/urlast))
