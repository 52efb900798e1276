package dev.trimtab.scaler.nodes.provider.aws;

import dev.trimtab.core.model.Resources;
import java.util.List;

/**
 * What a group launches.
 *
 * @param types the instance types, the preferred one first; none if it gives requirements instead
 * @param least what the requirements promise of any instance
 * @param spotShare of the next instances, from 0 to 1
 */
record Launch(List<String> types, Resources least, double spotShare) {}
