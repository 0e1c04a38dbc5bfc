/** The Kafka topics that the parts exchange records through. */
@NullMarked
package io.fabrictwin.schemas.topics;

import org.jspecify.annotations.NullMarked;
