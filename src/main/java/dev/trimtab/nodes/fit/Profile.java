package dev.trimtab.nodes.fit;

import java.util.List;

/**
 * What is worked out once for all the pods of one namespace, label set and spec.
 *
 * @param shuns for each of their anti-affinity terms, where the pods that hold that term are counted
 */
record Profile(Demand demand, Cohort cohort, List<Tally> shuns) {}
