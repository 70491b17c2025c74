"""The data of a route study: a network, and the trips that were seen on it."""

from core.data.network.building import roads_of
from core.data.network.roads import ANGLE, REVERSES, Roads
from core.data.network.trips import Trips, trips_of

__all__ = ["ANGLE", "REVERSES", "Roads", "Trips", "roads_of", "trips_of"]
