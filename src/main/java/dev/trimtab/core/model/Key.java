package dev.trimtab.core.model;

/** Where an object lives within its kind. The namespace of a cluster-wide object is empty. */
public record Key(String namespace, String name) implements Comparable<Key> {

    public static Key clusterWide(String name) {
        return new Key("", name);
    }

    @Override
    public int compareTo(Key other) {
        return namespace.equals(other.namespace) ? name.compareTo(other.name) : namespace.compareTo(other.namespace);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
