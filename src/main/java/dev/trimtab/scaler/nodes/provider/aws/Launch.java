package dev.trimtab.scaler.nodes.provider.aws;

import java.util.List;
import dev.trimtab.core.model.Resources;

/**
 * What a group launches.
 *
 * @param types the instance types, the preferred one first; none if it gives requirements instead
 * @param least what the requirements promise of any instance
 * @param spotShare of the next instances, from 0 to 1
 */
record Launch(List<String> types, Resources least, double spotShare) {}
