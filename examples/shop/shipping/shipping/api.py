from fastapi import APIRouter, FastAPI
from sqlalchemy.orm import Session

from .models import Shipment, engine

shipments = APIRouter(prefix="/shipments")


@shipments.get("/{shipment_id}")
def show_shipment(shipment_id: int) -> dict[str, str]:
    with Session(engine) as session:
        return {"address": session.get_one(Shipment, shipment_id).address}


app = FastAPI()
app.include_router(shipments, prefix="/v1")
