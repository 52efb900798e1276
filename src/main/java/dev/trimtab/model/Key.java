package dev.trimtab.model;

import java.util.Comparator;

/** Where an object lives within its kind. The namespace of a cluster-wide object is empty. */
public record Key(String namespace, String name) implements Comparable<Key> {
    private static final Comparator<Key> ORDER =
            Comparator.comparing(Key::namespace).thenComparing(Key::name);

    public static Key clusterWide(String name) {
        return new Key("", name);
    }

    @Override
    public int compareTo(Key other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
