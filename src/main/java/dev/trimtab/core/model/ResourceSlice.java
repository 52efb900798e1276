package dev.trimtab.core.model;

import java.util.List;

/**
 * A part of a pool of devices.
 *
 * @param nodeName empty unless all its devices are in that node
 * @param slices how many make up this generation of the pool
 */
public record ResourceSlice(
        String name, Pool pool, long generation, int slices, String nodeName, List<Device> devices) {

    public record Pool(String driver, String name) {}
}
