package dev.trimtab.platform.pipeline;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A key that needs a pass. It is not emitted again until one of the last three methods has been called. */
public interface Due<K> {
    K key();

    /** The pass is about to read the latest state, so only later events need another. Returns how long the key has been due. */
    Duration begin();

    /** Emits the key again after this delay, if there is one, or sooner for an event or for its pace. */
    void done(@Nullable Duration delay);

    /** The same, and no later than after a pause that grows with each failure in a row. */
    void failed(@Nullable Duration delay);

    /** Only an event brings the key back. */
    void gone();
}
