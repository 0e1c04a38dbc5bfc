/** Polls devices over SNMP v2c and v3, by profile. */
@NullMarked
package io.fabrictwin.collectors.snmp;

import org.jspecify.annotations.NullMarked;
