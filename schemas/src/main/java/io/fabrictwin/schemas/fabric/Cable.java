package io.fabrictwin.schemas.fabric;

import io.fabrictwin.schemas.catalogue.Endpoint;

/**
 * A fabric link, with both its ends.
 *
 * @param a the end nearer the hosts, where that is known
 * @param speedBps what is usable for payload, each way; 0 where it is not known
 */
public record Cable(Endpoint a, Endpoint b, long speedBps) {}
